import { join } from 'node:path';
import { z } from 'zod';
import { WeirError } from '../errors.ts';
import { type SavedTest, saveTest } from '../flow-tests/save-test.ts';
import { stemOf } from '../project/resource.ts';
import { type Call, call } from './call.ts';
import { DRAFT, type FlowFiles } from './flow-files.ts';
import { optionsFor } from './insight-calls.ts';
import { wholeProject } from './pipeline-calls.ts';
import type { Workspace } from './workspace.ts';

const TEST = z.object({ draft: DRAFT, stream: z.string(), name: z.string().regex(/^[^/\\]+$/) });

export interface TestCalls {
  readonly saveTest: Call<z.infer<typeof TEST>, SavedTest>;
}

export function testCalls(workspace: Workspace, files: FlowFiles): TestCalls {
  return {
    saveTest: call(TEST, async ({ draft, stream, name }, signal) => {
      if (!files.isSaved(draft))
        throw new WeirError('usage', 'a test runs the saved flow', { hint: 'save the flow first' });
      const { folder } = wholeProject(workspace);
      const file = workspace.allow(join(folder, 'tests', `${name}.test.json`));
      const test = { folder, file, flow: stemOf(draft.file), step: stream };
      const saved = await saveTest(await files.define(draft), test, optionsFor(workspace, draft, signal));
      return { ...saved, file: workspace.nameOf(file) };
    }),
  };
}
