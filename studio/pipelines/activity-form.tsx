import { Button, Checkbox, Chip, NativeSelect } from '@mantine/core';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Form } from '../../src/pipelines/activity-table.ts';
import type { JsonPath } from '../../src/project/json-file.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { NameField } from '../controls/name-field.tsx';
import { TextField } from '../controls/text-field.tsx';
import { labelOf, plain } from '../editing/words.ts';
import { AddButton, byPlace, Line, Section } from '../forms/section.tsx';
import { CONDITION_TITLES, dependency, namesIn, objectsIn, removing, renaming } from './activity-edits.ts';
import { ActivityIcon } from './activity-icon.tsx';
import { listIn, objectIn, shownText } from './resource-json.ts';
import { SettingFields } from './setting-fields.tsx';
import type { Resource } from './use-resource.ts';

interface Props {
  readonly resource: Resource;
  readonly path: JsonPath;
  /** Undefined for a type that Weir lacks. */
  readonly form: Form | undefined;
  onSelect(name: string | undefined): void;
  onEnter(title: string, list: JsonPath): void;
}

function Dependencies({ resource, path }: Pick<Props, 'resource' | 'path'>): ReactNode {
  const place = [...path, 'dependsOn'];
  const all = objectsIn(resource.get(place));
  const taken = [resource.get([...path, 'name']), ...all.map(({ activity }) => activity)];
  const others = objectsIn(resource.get(path.slice(0, -1))).flatMap(({ name }) =>
    taken.includes(name) ? [] : [String(name)],
  );
  if (all.length + others.length === 0) return null;
  return (
    <Section title="Runs after">
      {byPlace(all, ({ activity, dependencyConditions }, at) => (
        <Line
          what={`the dependency on ${activity}`}
          onRemove={() => resource.set([place, all.filter((_, each) => each !== at)])}
        >
          <span className="grow sign cut">{String(activity)}</span>
          <Chip.Group
            multiple
            value={listIn(dependencyConditions).map(String)}
            onChange={(chosen) =>
              chosen.length > 0 && resource.set([[...place, at, 'dependencyConditions'], chosen])
            }
          >
            {[...CONDITION_TITLES].map(([condition, title]) => (
              <Chip key={condition} value={condition} size="xs" mt={3} variant="light" flex="none">
                {title}
              </Chip>
            ))}
          </Chip.Group>
        </Line>
      ))}
      {others.length > 0 && (
        <NativeSelect
          aria-label="Add a dependency"
          data={[{ value: '', label: 'Add an activity to wait for' }, ...others]}
          value=""
          onChange={({ target }) => resource.set([place, [...all, dependency(target.value)]])}
        />
      )}
    </Section>
  );
}

function Cases({ resource, path, onEnter }: Pick<Props, 'resource' | 'path' | 'onEnter'>): ReactNode {
  const cases = objectsIn(resource.get(path));
  const add = (
    <AddButton onClick={() => resource.set([path, [...cases, { value: '', activities: [] }]])}>
      Case
    </AddButton>
  );
  return (
    <Section title="Cases" actions={add}>
      {byPlace(cases, ({ value, activities }, at) => (
        <Line
          what={`case ${at + 1}`}
          onRemove={() => resource.set([path, cases.filter((_, each) => each !== at)])}
        >
          <TextField
            aria-label={`Case ${at + 1}`}
            value={shownText(value)}
            onCommit={(text) => resource.set([[...path, at, 'value'], text])}
          />
          <Button variant="default" onClick={() => onEnter(shownText(value), [...path, at, 'activities'])}>
            Activities ({listIn(activities).length})
          </Button>
        </Line>
      ))}
    </Section>
  );
}

export function ActivityForm({ resource, path, form, onSelect, onEnter }: Props): ReactNode {
  const activity = objectIn(resource.get(path));
  const [name, list, fields] = [String(activity.name), path.slice(0, -1), form?.fields ?? []];
  const policy = fields.filter(({ at }) => at[0] === 'policy');
  const own = fields.filter(
    ({ at, kind }) => at[0] !== 'policy' && kind !== 'activities' && kind !== 'cases',
  );
  const rename = (to: string): void => {
    resource.set(...renaming(resource.get([]), [], name, to));
    onSelect(to);
  };
  return (
    <>
      <div className="panel-head">
        <ActivityIcon type={String(activity.type)} />
        <NameField
          className="step-name"
          aria-label="Activity name"
          value={name}
          taken={namesIn(resource.get([]))}
          onCommit={rename}
        />
        <span className="grow" />
        <Checkbox
          label="Active"
          checked={!/^inactive$/i.test(String(activity.state))}
          onChange={({ target }) =>
            resource.set([[...path, 'state'], target.checked ? undefined : 'Inactive'])
          }
        />
        <IconButton
          icon={Trash2}
          label="Delete the activity"
          onClick={() => resource.set(...removing(objectsIn(resource.get(list)), list, name))}
        />
      </div>
      <div className="form grow">
        {form && <p className="dim">{plain(form.summary)}</p>}
        <SettingFields resource={resource} path={path} settings={own} />
        {fields.map(({ name: field, kind, at }) => {
          const place = [...path, ...at];
          if (kind === 'cases')
            return <Cases key={field} resource={resource} path={place} onEnter={onEnter} />;
          return (
            kind === 'activities' && (
              <Button key={field} variant="default" onClick={() => onEnter(labelOf(field), place)}>
                {labelOf(field)} ({listIn(resource.get(place)).length})
              </Button>
            )
          );
        })}
        <Dependencies resource={resource} path={path} />
        {policy.length > 0 && (
          <Section title="Policy">
            <SettingFields resource={resource} path={path} settings={policy} />
          </Section>
        )}
      </div>
    </>
  );
}
