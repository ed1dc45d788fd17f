// Markers that hold no behaviour: the code that a fix consists of can go while they stay.

import { livePlaces, type Pattern } from '../../match/marker/presence.js';
import type { Source } from '../../source/source.js';
import type { Span } from '../../source/text.js';

export type BareKind = 'condition' | 'import' | 'declaration';

const IMPORT =
  /^(?:import_(?:from_)?(?:statement|declaration)|(?:namespace_)?use_declaration|using_directive|preproc_include)$/;
const REQUIRE = /^(?:(?:const|let|var) [^=]+= )?require(?:_once|_relative)?[ (]+['"][^'"]+['"]\)?;?$/;
const CONDITIONAL = /^(?:if|elif|elsif|else_if|unless|while|until|ternary|conditional)(?:_|$)/;
const DEFINITION =
  /^(?:(?:function|method|constructor|class|interface|struct|enum|trait)_(?:declaration|definition|item|specifier)|(?:singleton_)?method|class)$/;
const VARIABLE = /^(?:(?:(?:local_)?variable|lexical|field|var|let)_)?declaration$/;
/** What stands before a statement without being a part of its node. */
const LEAD = /^[\s}]*(?:(?:else|export|default)\s+)*$/;

/** Of the first place that has the marker. */
export function bareKindOf(pattern: Pattern, source: Source): BareKind | undefined {
  const [place] = livePlaces(pattern, source);
  if (!place) return undefined;
  const text = (span: Span) => source.text.slice(span.start, span.end);
  if (REQUIRE.test(text(place).trim())) return 'import';
  const last = [...source.tokens(place.start, place.end)].findLast(
    (token) => token.kind !== 'comment' && /\w/.test(text(token)),
  );
  const path = last ? source.syntaxAt(last.start) : [];
  for (const [depth, { node, start, end }] of [...path.entries()].reverse()) {
    if (start > place.start && !LEAD.test(text({ start: place.start, end: start }))) continue;
    const inner = path[depth + 1]?.node;
    const isIn = (field: string) => inner !== undefined && node.childForFieldName(field)?.equals(inner) === true;
    const named = (node.childForFieldName('name') ?? node.childForFieldName('declarator'))?.text.match(/\w+/)?.[0];
    if (IMPORT.test(node.type)) return 'import';
    // In `raise X if a` the consequence comes first.
    const hasConsequence =
      node.type.endsWith('_modifier') && place.start < (path[depth + 1]?.start ?? 0) - ' unless '.length;
    if (CONDITIONAL.test(node.type) && isIn('condition') && !hasConsequence) return 'condition';
    if (DEFINITION.test(node.type) && !isIn('body') && named && text(place).includes(named)) return 'declaration';
    if (VARIABLE.test(node.type) && !/[={]/.test(text({ start, end }))) return 'declaration';
    // The marker is within a statement of a body, whatever that body belongs to.
    if (/block|body|compound/.test(node.type)) break;
  }
  return undefined;
}
