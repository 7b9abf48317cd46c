interface Visit<Node> {
  node: Node;
  edges: readonly Node[];
  followed: number;
  /** Its place on the stack of open nodes, and the lowest such place that it can reach. */
  place: number;
  lowest: number;
}

const CLOSED = Number.POSITIVE_INFINITY;

/**
 * The groups of nodes that can each reach all the others (Tarjan's algorithm).
 * It keeps its own stack, since a chain may be longer than the call stack is deep.
 */
export function findCycles<Node>(nodes: readonly Node[], edgesOf: (node: Node) => readonly Node[]): Node[][] {
  const cycles: Node[][] = [];
  const places = new Map<Node, number>();
  const open: Node[] = [];
  const trail: Visit<Node>[] = [];

  const enter = (node: Node) => {
    const place = open.push(node) - 1;
    places.set(node, place);
    trail.push({ node, edges: edgesOf(node), followed: 0, place, lowest: place });
  };

  const leave = ({ node, edges, place, lowest }: Visit<Node>) => {
    trail.pop();
    const parent = trail.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, lowest);
    if (lowest < place) return;
    const group = open.splice(place);
    for (const member of group) places.set(member, CLOSED);
    if (group.length > 1 || edges.includes(node)) cycles.push(group);
  };

  for (const root of nodes) {
    if (!places.has(root)) enter(root);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const next = visit.edges[visit.followed++];
      if (next === undefined) leave(visit);
      else if (places.has(next)) visit.lowest = Math.min(visit.lowest, places.get(next) ?? CLOSED);
      else enter(next);
    }
  }
  return cycles;
}
