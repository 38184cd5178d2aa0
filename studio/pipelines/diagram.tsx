import {
  Background,
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  ReactFlowProvider,
} from '@xyflow/react';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { curveThrough, layOut, NODE_SIZE, type Point } from '../editing/layout.ts';

type Box = {
  readonly name: string;
  readonly icon: ReactNode;
  readonly summary: string;
  readonly problem?: string | undefined;
  readonly status?: string | undefined;
};

interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly label?: string | undefined;
}

type BoxNode = Node<Box, 'box'>;
type ArrowEdge = Edge<{ readonly via: readonly Point[]; readonly label: Point }, 'arrow'>;

function BoxView({
  data: { name, icon, summary, problem, status },
  selected,
  isConnectable,
}: NodeProps<BoxNode>): ReactNode {
  return (
    <div
      className="step"
      data-selected={selected}
      data-problem={problem && 'error'}
      data-status={status}
      title={problem ?? `${name}: ${summary}`}
    >
      <Handle
        type="target"
        position={Position.Left}
        isConnectable={isConnectable}
        data-unused={!isConnectable}
      />
      {icon}
      <div className="grow">
        <strong className="cut">{name}</strong>
        <small className="cut">{summary}</small>
      </div>
      {problem && <CircleAlert className="step-problem" size={16} role="img" aria-label={problem} />}
      <Handle
        type="source"
        position={Position.Right}
        isConnectable={isConnectable}
        data-unused={!isConnectable}
      />
    </div>
  );
}

function ArrowView({ sourceX, sourceY, targetX, targetY, data, label }: EdgeProps<ArrowEdge>): ReactNode {
  const points = [{ x: sourceX, y: sourceY }, ...(data?.via ?? []), { x: targetX, y: targetY }];
  return (
    <>
      <BaseEdge path={curveThrough(points)} />
      {label && (
        <EdgeLabelRenderer>
          <span
            className="link-label"
            data-condition={label}
            style={{ left: data?.label.x, top: data?.label.y, translate: '-50% -50%' }}
          >
            <span className="cut">{label}</span>
          </span>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

const NODE_TYPES = { box: BoxView };
const EDGE_TYPES = { arrow: ArrowView };

interface Props {
  readonly label: string;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
  readonly selected?: string | undefined;
  onSelect?(name: string | undefined): void;
  onConnect?(from: string, to: string): void;
  readonly children?: ReactNode;
}

/** Boxes and arrows that lay themselves out, as a flow's steps do. */
export function Diagram({ label, boxes, arrows, selected, onSelect, onConnect, children }: Props): ReactNode {
  const names = boxes.map(({ name }) => name);
  const links = arrows
    .filter(({ from, to }) => names.includes(from) && names.includes(to))
    .map((arrow, port) => ({ ...arrow, id: String(port), stream: arrow.from, port }));
  const { corners, routes } = layOut(names, links);
  const nodes = boxes.map(
    (data): BoxNode => ({
      ...NODE_SIZE,
      measured: NODE_SIZE,
      id: data.name,
      type: 'box',
      ariaLabel: `${label} ${data.name}`,
      position: corners.get(data.name) ?? { x: 0, y: 0 },
      selected: data.name === selected,
      data,
    }),
  );
  const edges = links.map(
    (link): ArrowEdge => ({
      id: link.id,
      type: 'arrow',
      source: link.from,
      target: link.to,
      label: link.label,
      data: routes.get(link.id),
    }),
  );
  return (
    // Drawn anew when its shape changes, which brings all of it into view.
    <ReactFlowProvider key={`${nodes.length} ${edges.length}`}>
      <ReactFlow<BoxNode, ArrowEdge>
        className="canvas"
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        elevateNodesOnSelect={false}
        fitView
        fitViewOptions={{ maxZoom: 1 }}
        minZoom={0.1}
        nodesDraggable={false}
        nodesConnectable={onConnect !== undefined}
        edgesFocusable={false}
        deleteKeyCode={null}
        connectionRadius={60}
        onNodesChange={(changes) => {
          for (const change of changes)
            if (change.type === 'select' && change.selected) onSelect?.(change.id);
        }}
        onPaneClick={() => onSelect?.(undefined)}
        onConnect={({ source, target }) => onConnect?.(source, target)}
      >
        <Background gap={18} />
        {children}
      </ReactFlow>
    </ReactFlowProvider>
  );
}
