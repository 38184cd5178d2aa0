import { useInterval, useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { Message } from '../controls/message.tsx';
import { FlowTab } from '../flow/flow-tab.tsx';
import { MonitorTab } from '../monitor/monitor-tab.tsx';
import { PipelineTab } from '../pipelines/pipeline-tab.tsx';
import { PublishTab } from '../pipelines/publish-tab.tsx';
import { TriggerTab } from '../pipelines/trigger-tab.tsx';
import { refreshProject, type Tab, useStudio } from '../state/studio.ts';
import { DataTab } from './data-tab.tsx';
import { DatasetTab } from './dataset-tab.tsx';
import { Dialogs } from './dialogs.tsx';
import { Notice } from './notice.tsx';
import { ProjectTree } from './project-tree.tsx';
import { TabBar } from './tab-bar.tsx';
import { Welcome } from './welcome.tsx';

const POLL_MILLISECONDS = 1500;

const EDITORS: Readonly<Record<Tab['kind'], (props: { readonly file: string }) => ReactNode>> = {
  flow: FlowTab,
  dataset: DatasetTab,
  data: DataTab,
  pipeline: PipelineTab,
  trigger: TriggerTab,
  publish: PublishTab,
  monitor: MonitorTab,
};

export function App(): ReactNode {
  const { project, outage, tabs, current, unsaved } = useStudio();
  useEffect(() => void refreshProject(), []);
  useInterval(() => void (document.hidden || refreshProject()), POLL_MILLISECONDS, { autoInvoke: true });
  useWindowEvent('beforeunload', (event) => unsaved.length > 0 && event.preventDefault());
  // A file that is dropped beside the mark would take the page's place.
  useWindowEvent(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  useWindowEvent('drop', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  if (project === undefined) return outage && <Message message={outage.message} hint={outage.hint} />;
  return (
    <div className="app">
      <ProjectTree project={project} />
      <main className="stack grow">
        <TabBar />
        {outage && <Message message={outage.message} hint={outage.hint} />}
        {project.problem && <Message message={project.problem} />}
        {tabs.map(({ kind, file }) => {
          const Editor = EDITORS[kind];
          return (
            <div key={file} className="stack grow" hidden={file !== current}>
              <Editor file={file} />
            </div>
          );
        })}
        {current === undefined && <Welcome project={project} />}
      </main>
      <Dialogs />
      <Notice />
    </div>
  );
}
