import { ActionIcon, Menu } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Dialog, showDialog } from '../state/studio.ts';

interface Props {
  readonly name: string;
  /** The dialog that each item opens. */
  readonly actions: Readonly<Record<string, Dialog>>;
  readonly children: ReactNode;
}

/** A line of the tree, with a menu behind its dots or a right click. */
export function LeafMenu({ name, actions, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const items = Object.entries(actions);
  if (items.length === 0) return children;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the dots open the same menu by keyboard.
    <div
      className="leaf-row"
      onContextMenu={(event) => {
        event.preventDefault();
        setOpen(true);
      }}
    >
      {children}
      <Menu opened={isOpen} onChange={setOpen} position="bottom-end" shadow="md" returnFocus={false}>
        <Menu.Target>
          <ActionIcon
            className="more"
            size={22}
            variant="subtle"
            color="gray"
            aria-label="More"
            aria-description={name}
          >
            <Ellipsis size={14} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {items.map(([title, dialog]) => (
            <Menu.Item key={title} onClick={() => showDialog(dialog)}>
              {title}…
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}
