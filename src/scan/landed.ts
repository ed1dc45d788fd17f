// What the commits since a base have taken back, each as the gate saw it when it landed.
import type { GraphCommit } from '../git/graph.js';
import { changesOf } from '../git/raw-diffs.js';
import type { Workspace } from '../workspace/workspace.js';
import { hasTrailer } from './announcement.js';
import { Cases } from './cases.js';
import { PastOfBase } from './past.js';
import { walk } from './steps.js';
import type { Weighed } from './weigh.js';

/** `said` has the messages of those commits, the newest first. Only those that change one of `paths` are asked. */
export async function landedLosses(
  workspace: Workspace,
  { base, head, said }: { base: string; head: string; said: Map<string, string> },
  paths: Set<string>,
): Promise<{ losses: Weighed[] }> {
  const repository = workspace.requireRepository('scan');
  const past = new PastOfBase(workspace, base, head, {});
  const { takeBack } = past;
  const oids = [...said.keys()];
  const [graph, changes] = await Promise.all([past.graph(), changesOf(repository.root, oids)]);
  const touching = oids.flatMap((oid, at) =>
    changes[at]?.some(({ path }) => paths.has(path)) ? { oid, files: changes[at] } : [],
  );
  const asked = new Set(touching.map(({ oid }) => oid));
  const read = new Set([...paths, ...touching.flatMap(({ files }) => files.map(({ path }) => path))]);
  await past.read(base, [...read].filter(takeBack.wants), 0);

  const landingOf = (oid: string) => graph.landingOf(graph.get(oid) as GraphCommit).oid;
  const cases = new Cases({
    takeBack,
    graph: past.graph,
    said: async ({ oid }) =>
      oids
        .slice(0, oids.indexOf(oid))
        .flatMap((later) => (landingOf(later) === landingOf(oid) ? (said.get(later) ?? []) : [])),
    trailed: [...said.values()].filter(hasTrailer),
    isTogether: (work, undoer) => landingOf(work) === landingOf(undoer),
  });
  const found = await walk(
    { takeBack, graph, asks: ({ oid, parents }) => parents.length > 1 || asked.has(oid) },
    graph.commits.filter(({ oid }) => said.has(oid)).reverse(),
    async ({ commit, parent }, undos) => cases.weighed(await cases.of(commit.oid, undos, parent)),
  );
  const [doubt] = [...paths].flatMap((path) => takeBack.unread.get(path) ?? []);
  if (doubt) throw doubt;
  const losses: Weighed[] = [];
  for (const one of found) {
    const states = await Promise.all(one.spots.map((spot) => cases.stateAt(head, spot)));
    if (states.some((state) => state !== 'kept')) losses.push(one);
  }
  return { losses };
}
