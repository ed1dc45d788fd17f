interface Linked {
  id: string;
  parents: string[];
}

/** The same nodes with each parent before its children, and otherwise in the order given. */
export function parentsFirst<N extends Linked>(nodes: N[]): N[] {
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  const sorted: N[] = [];
  for (const start of nodes) {
    if (!waiting.delete(start.id)) continue;
    const path = [{ node: start, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const parentId = top.node.parents[top.next++];
      const parent = parentId === undefined ? undefined : waiting.get(parentId);
      if (parentId === undefined) {
        sorted.push(top.node);
        path.pop();
      } else if (parent) {
        waiting.delete(parentId);
        path.push({ node: parent, next: 0 });
      }
    }
  }
  return sorted;
}

/** The nodes that no other of them names as a parent. */
export function childless<N extends Linked>(nodes: N[]): N[] {
  const named = new Set(nodes.flatMap((node) => node.parents));
  return nodes.filter((node) => !named.has(node.id));
}
