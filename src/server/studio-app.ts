import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { getMimeType } from 'hono/utils/mime';
import { ZodError } from 'zod';
import { reasonOf } from '../connectors/output/paths.ts';
import { FlowFailure, isSystemError, WeirError } from '../errors.ts';
import { redact } from '../secrets.ts';
import type { Call, Failure } from './call.ts';
import { type ConnectionCalls, connectionCalls } from './connection-calls.ts';
import { type EngineCalls, engineCalls } from './engine-calls.ts';
import { type FileCalls, fileCalls } from './file-calls.ts';
import { FlowFiles } from './flow-files.ts';
import { pageHeaders, sameOriginOnly } from './guards.ts';
import { type InsightCalls, insightCalls } from './insight-calls.ts';
import { type MonitorCalls, monitorCalls } from './monitor-calls.ts';
import { type PipelineCalls, pipelineCalls } from './pipeline-calls.ts';
import { type ProjectCalls, projectCalls } from './project-calls.ts';
import { type RunCalls, runCalls } from './run-calls.ts';
import { type TestCalls, testCalls } from './test-calls.ts';
import { receiveFile, sendFile } from './transfers.ts';
import type { Workspace } from './workspace.ts';

export type Calls = ProjectCalls &
  FileCalls &
  ConnectionCalls &
  EngineCalls &
  InsightCalls &
  RunCalls &
  PipelineCalls &
  MonitorCalls &
  TestCalls;

const LARGEST_REQUEST = 32 * 2 ** 20;
const PAGE_FILES = {
  '/': 'index.html',
  '/main.js': 'main.js',
  '/main.css': 'main.css',
  '/icon.svg': 'icon.svg',
};

function failureOf(error: Error): Failure {
  if (error instanceof FlowFailure) {
    const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
    const lines = errors.map(({ step, file, line, message }) => `${step ?? `${file}:${line}`}: ${message}`);
    return { code: error.code, message: lines.join('\n') || error.message, hint: errors[0]?.hint };
  }
  if (error instanceof WeirError) return { code: error.code, message: error.message, hint: error.hint };
  if (error.name === 'AbortError') return { code: 'cancelled', message: 'Stopped. Nothing was written.' };
  if (error instanceof ZodError || error instanceof SyntaxError)
    return { code: 'usage', message: 'the request is malformed' };
  return isSystemError(error)
    ? { code: 'io', message: reasonOf(error) }
    : { code: 'internal', message: redact(error.message) };
}

export function studioApp(workspace: Workspace, token: string): Hono<{ Bindings: HttpBindings }> {
  const files = new FlowFiles(workspace);
  const calls: Calls = {
    ...projectCalls(workspace, files),
    ...fileCalls(workspace),
    ...connectionCalls(workspace),
    ...engineCalls(workspace),
    ...insightCalls(workspace, files),
    ...runCalls(workspace, files),
    ...pipelineCalls(workspace),
    ...monitorCalls(workspace),
    ...testCalls(workspace, files),
  };
  const pages = join(
    dirname(createRequire(import.meta.url).resolve('weir-etl/package.json')),
    'dist',
    'studio',
  );
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(sameOriginOnly, pageHeaders);
  for (const [route, name] of Object.entries(PAGE_FILES))
    app.get(route, (context) =>
      context.body(readFileSync(join(pages, name)), 200, {
        'content-type': getMimeType(name) ?? '',
        'cache-control': 'no-cache',
      }),
    );
  app.use('/api/*', bearerAuth({ token }));
  app.put('/api/file', async (context) =>
    context.json(await receiveFile(workspace, context.req.query('name') ?? '', context.env.incoming)),
  );
  app.get('/api/file', (context) => sendFile(workspace, context.req.query('name') ?? ''));
  for (const [name, { input, answer }] of Object.entries(calls) as [string, Call<unknown>][])
    app.post(`/api/${name}`, bodyLimit({ maxSize: LARGEST_REQUEST }), async (context) =>
      Response.json(await answer(input.parse(await context.req.json()), context.req.raw.signal)),
    );
  app.onError((error, context) =>
    error instanceof HTTPException ? error.getResponse() : context.json(failureOf(error), 422),
  );
  return app;
}
