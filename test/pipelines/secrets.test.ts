import { expect, test } from 'vitest';
import { publish, runPipeline, unpublishedChanges } from '../../src/index.ts';
import { useSession } from '../support/session.ts';
import { activity, factory, pass, pipeline, reference, tell } from './factory.ts';

const session = useSession();

async function history(files, parameters = {}) {
  const { folder, list, read } = factory(files);
  const { status } = await runPipeline('main', { folder, session: session(), parameters });
  expect(status).toBe('Failed');
  return list('.weir/runs')
    .map((file) => read(`.weir/runs/${file}`))
    .join('');
}

test('secureInput and secureOutput keep even short values out of the history', async () => {
  const lookup = (name, file, policy) =>
    activity(name, 'Lookup', { dataset: reference('csv', { file }) }, { policy });
  const text = await history({
    'lake/box/keys.csv': 'pin\nhunter2\n',
    ...pipeline([
      lookup('In', "@concat('swordfish', '.csv')", { secureInput: true }),
      lookup('Out', 'keys.csv', { secureOutput: true }),
      tell("pin @{activity('Out').output.firstRow.pin}", 'Out'),
    ]),
  });
  expect(text).toContain('pin ***');
  expect(text).not.toMatch(/hunter2|swordfish/);
});

test('a secret is hidden inside another parameter, and where it holds a shorter one', async () => {
  const parameters = {
    note: { type: 'string' },
    login: { type: 'object' },
    pwd: { type: 'string' },
    token: { type: 'string' },
  };
  const text = await history(pipeline([tell('@pipeline().parameters.token')], { parameters }), {
    note: 'use abc-tail',
    login: { word: { type: 'SecureString', value: 'swordfish' } },
    pwd: 'abc',
    token: 'abc-tail',
  });
  expect(text).not.toMatch(/tail|swordfish/);
});

test('the diff shows that a secret has changed, and not the secret', async () => {
  const withKey = (defaultValue) =>
    pipeline([pass('A')], { parameters: { pin: { type: 'securestring', defaultValue } } });
  const { folder, write } = factory(withKey('hunter2'));
  await publish({ folder, session: session() });
  write('pipeline/main.json', withKey('swordfish')['pipeline/main.json']);
  const [{ patch }] = unpublishedChanges({ folder });
  expect(patch).toMatch(/-.*"\*\*\*1"\n\+.*"\*\*\*2"/);
  expect(patch).not.toMatch(/hunter2|swordfish/);
});
