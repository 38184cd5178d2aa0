import { type Command, Option } from 'commander';
import type { Change } from '../../pipelines/publish/changes.ts';
import type { Publication } from '../../pipelines/publish/publish.ts';
import type { Version } from '../../pipelines/publish/versions.ts';
import { printable, printJson, printResult } from '../terminal.ts';
import { fromOne } from '../whole-number.ts';

interface Flags {
  readonly diff?: boolean;
  readonly list?: boolean;
  readonly rollback?: number | true;
  readonly env?: string;
  readonly json?: boolean;
}

function startedText({ started }: Version): string {
  return Object.keys(started).join(', ') || 'none';
}

function diffText(changes: readonly Change[]): string {
  return (
    changes.map(({ patch }) => patch.replaceAll('\r\n', '\n').trimEnd()).join('\n') ||
    'Nothing differs from the published version.'
  );
}

function listText(versions: readonly Version[]): string {
  const line = (each: Version): string =>
    `${each.version}  ${each.publishedAt}${each.restores ? `  the files of ${each.restores}` : ''}  started: ${startedText(each)}`;
  return versions.map(line).join('\n') || 'Nothing is published yet.';
}

function publicationText(publication: Publication): string {
  const { version, restores, changes } = publication;
  return [
    changes.length === 0
      ? `Version ${version} has these files already.`
      : `Published version ${version}${restores ? `, with the files of version ${restores}` : ''}.`,
    ...changes.map(({ kind, file }) => `  ${kind.padEnd(7)} ${file}`),
    `Started triggers, which weir serve runs: ${startedText(publication)}`,
  ].join('\n');
}

async function publishFiles({ diff, list, rollback, env, json }: Flags): Promise<void> {
  const { publish, rollBack } = await import('../../pipelines/publish/publish.ts');
  const show = (document: unknown, text: string): void =>
    json ? printJson(document) : printResult(printable(text));
  if (diff) {
    const changes = (await import('../../pipelines/publish/changes.ts')).unpublishedChanges();
    return show({ changes }, diffText(changes));
  }
  if (list) {
    const versions = (await import('../../pipelines/publish/versions.ts')).listVersions();
    return show({ versions }, listText(versions));
  }
  const publication =
    rollback === undefined ? await publish({ env }) : rollBack(rollback === true ? undefined : rollback);
  show(publication, publicationText(publication));
}

export function addPublishCommand(program: Command): void {
  program
    .command('publish')
    .description('check the project, and freeze it as the version that triggers run')
    .addOption(
      new Option('--diff', 'only show how the files differ from that version').conflicts([
        'list',
        'rollback',
      ]),
    )
    .addOption(new Option('--list', 'only list the versions').conflicts('rollback'))
    .option('--rollback [version]', "publish an earlier version's files again", fromOne)
    .option('--env <name>', 'check against an environment of weir.json')
    .option('--json', 'print one JSON document')
    .action(publishFiles);
}
