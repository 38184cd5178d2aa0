import { Notification } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { capitalised } from '../editing/words.ts';
import { notify, useStudio } from '../state/studio.ts';

const SHOWN_MILLISECONDS = 15_000;

function Shown({
  message,
  hint,
}: {
  readonly message: string;
  readonly hint?: string | undefined;
}): ReactNode {
  const [isHeld, setHeld] = useState(false);
  useEffect(() => {
    if (isHeld) return undefined;
    const timer = setTimeout(() => notify(undefined), SHOWN_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [isHeld]);
  return (
    <Notification
      className="notice"
      color="red"
      withBorder
      title={capitalised(message)}
      closeButtonProps={{ 'aria-label': 'Dismiss' }}
      onMouseEnter={() => setHeld(true)}
      onMouseLeave={() => setHeld(false)}
      onClose={() => notify(undefined)}
    >
      {hint}
    </Notification>
  );
}

/** It lies over the rows, so it goes by itself, unless the pointer is on it. */
export function Notice(): ReactNode {
  const notice = useStudio((state) => state.notice);
  return notice && <Shown key={notice.message + notice.hint} message={notice.message} hint={notice.hint} />;
}
