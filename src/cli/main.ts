import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addBackfillCommand } from './commands/backfill.ts';
import { addCacheCommand } from './commands/cache.ts';
import { addCheckCommand } from './commands/check.ts';
import { addEvalCommand } from './commands/eval.ts';
import { addExplainCommand } from './commands/explain.ts';
import { addInitCommand } from './commands/init.ts';
import { addPreviewCommand } from './commands/preview.ts';
import { addProfileCommand } from './commands/profile.ts';
import { addProjectionCommand } from './commands/projection.ts';
import { addPublishCommand } from './commands/publish.ts';
import { addRunCommand } from './commands/run.ts';
import { addRunsCommand } from './commands/runs.ts';
import { addServeCommand } from './commands/serve.ts';
import { addStudioCommand } from './commands/studio.ts';
import { addTestCommand } from './commands/test.ts';
import { showError } from './show-errors.ts';

const COMMANDS = [
  addRunCommand,
  addCheckCommand,
  addPreviewCommand,
  addProfileCommand,
  addProjectionCommand,
  addExplainCommand,
  addEvalCommand,
  addInitCommand,
  addStudioCommand,
  addTestCommand,
  addPublishCommand,
  addServeCommand,
  addBackfillCommand,
  addRunsCommand,
  addCacheCommand,
];

const program = new Command('weir')
  .description("Join, union, dedupe and reshape data, in Azure Data Factory's data flow script.")
  .version(manifest.version)
  .option('--debug', 'show the stack or the SQL behind an error')
  .showHelpAfterError('(add --help for the usage)')
  .exitOverride();
for (const add of COMMANDS) add(program);

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else
    process.exitCode = showError(error, {
      json: program.commands.some((command) => command.opts().json),
      debug: program.opts().debug,
    });
});
