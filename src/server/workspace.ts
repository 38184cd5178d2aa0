import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { isWithin, realPath } from '../connectors/output/paths.ts';
import { WeirError } from '../errors.ts';
import { storeOf } from '../project/connections.ts';
import { projectAround } from '../project/find-flows.ts';
import { homeOf, type Project } from '../project/project.ts';
import type { Session } from '../run/session.ts';
import { formatOfPath } from '../steps/support/location.ts';
import { hideUrl } from './bound-stores.ts';

/** Where a project keeps secrets, or says what may be reached. */
const PRIVATE = /^(\.|weir\.json$|linkedServices?$|credentials?$|ARMTemplate|TemplateParameters)/i;

export function isPrivate(name: string): boolean {
  return PRIVATE.test(name);
}

export function isResourceFile(file: string): boolean {
  return /(^|\/)(pipeline|trigger)\/.*\.json$/i.test(file);
}

function boundFolder(project: Project, connection: string): string | undefined {
  const { store } = storeOf(project, connection);
  return store?.kind === 'folder' ? store.folder : undefined;
}

/** The project that the Studio has open, and the limits of what it may touch. */
export class Workspace {
  /** Its fence is this workspace's. */
  readonly session: Session;
  private readonly start: string;
  readonly env: string | undefined;
  private folders: readonly string[] = [];
  readonly root: string;

  constructor(folder: string, env: string | undefined, session: Session) {
    this.start = realPath(folder);
    this.env = env;
    this.root = this.project().root;
    this.session = { ...session, fence: (path) => this.allowData(path) };
  }

  /** The folder that has `dataflow/` and `dataset/`. */
  get home(): string {
    return homeOf(this.start);
  }

  /** The project as it is on disk now, without the files that are links to somewhere else. */
  project(): Project {
    const project = projectAround(this.start, { env: this.env });
    for (const name of Object.keys(project.settings.connections)) hideUrl(project, name);
    const bound = Object.keys(project.settings.connections).flatMap(
      (name) => boundFolder(project, name) ?? [],
    );
    this.folders = [project.root, ...bound].map((folder) => realPath(folder));
    const isAllowed = ({ file }: { readonly file: string }): boolean => this.allows(file);
    return {
      ...project,
      flows: project.flows.filter(isAllowed),
      datasets: project.datasets.filter(isAllowed),
      pipelines: project.pipelines.filter(isAllowed),
      triggers: project.triggers.filter(isAllowed),
    };
  }

  allows(path: string): boolean {
    const real = realPath(path);
    return this.folders.some(
      (folder) => isWithin(folder, real) && !relative(folder, real).split(sep).some(isPrivate),
    );
  }

  /** The absolute path of a name that is relative to the root. Throws where the Studio may not go. */
  allow(name: string): string {
    const path = resolve(this.root, name);
    if (this.allows(path)) return path;
    const isInside = this.folders.some((folder) => isWithin(folder, realPath(path)));
    throw isInside
      ? new WeirError(
          'outside',
          `${this.nameOf(path)} may hold secrets or settings, so the Studio leaves it alone`,
        )
      : new WeirError('outside', `${this.nameOf(path)} leads outside the project and its bound folders`, {
          hint: 'move it into the project, or bind its folder to a connection in weir.json',
        });
  }

  /** As `allow`, for what is read or written as data: a pipeline or a trigger may hold a secret. */
  allowData(name: string): string {
    const path = this.allow(name);
    if (!isResourceFile(this.nameOf(realPath(path)))) return path;
    throw new WeirError('outside', `${this.nameOf(path)} belongs to the project, and is not a data file`);
  }

  /** As `allowData`, for one file that is there. */
  dataFile(name: string): string {
    const path = this.allowData(name);
    if (statSync(path).isFile() && formatOfPath(path) !== undefined) return path;
    throw new WeirError('usage', `${name} is not a data file`);
  }

  /** A path as the browser and a `path:` option know it. */
  nameOf(path: string): string {
    return relative(this.root, path).split(sep).join('/') || '.';
  }
}
