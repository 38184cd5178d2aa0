import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import type { StudioOptions } from '../../server/start-studio.ts';
import { stopSignal, withEngineFlags } from '../flow-flags.ts';
import { printMessage, printResult } from '../terminal.ts';

function portOf(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

async function studio(folder: string, flags: StudioOptions & { open: boolean }): Promise<void> {
  const { startStudio } = await import('../../server/start-studio.ts');
  const { url, close } = await startStudio(folder, flags);
  const stopped = once(stopSignal(), 'abort');
  printResult(url);
  printMessage('The Studio is at that address. Press Ctrl+C to stop it.');
  if (flags.open) {
    const { default: open } = await import('open');
    await open(url).catch(() => printMessage('No browser could be started; open the address in one.'));
  }
  await stopped;
  await close();
}

export function addStudioCommand(program: Command): void {
  withEngineFlags(program.command('studio'))
    .description('draw, inspect and run the flows of a project in the browser')
    .argument('[folder]', "the project's folder", '.')
    .option('--port <number>', 'the port on this machine; by default, a free one', portOf)
    .option('--no-open', 'print the address, and start no browser')
    .option('--env <name>', 'an environment of weir.json')
    .option('--memory <size>', 'the most memory that the engine may take, such as 1GB')
    .action(studio);
}
