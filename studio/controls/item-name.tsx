import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** A form's field for the name of a flow, a connection or the like. */
export function ItemName(props: TextInputProps): ReactNode {
  return (
    <TextInput
      name="name"
      label="Name"
      required
      withAsterisk={false}
      autoComplete="off"
      pattern="[\p{L}\p{N}_][\p{L}\p{N}_ \-]*"
      title="Letters, digits, spaces, _ and -"
      data-autofocus
      {...props}
    />
  );
}
