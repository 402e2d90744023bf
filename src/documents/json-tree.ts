import { remembering } from '../basics/remembering.ts';

/** Where a JSON value stands in its text. A property's children are its key and its value. */
export interface Node {
  type: 'object' | 'array' | 'property' | 'scalar';
  offset: number;
  end: number;
  parent: Node | undefined;
  children: Node[];
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w.+-]+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;
const NONE: Node[] = [];

/**
 * Offsets in a text that jsonc-parser has found valid. Its own `parseTree` gives the same, but reads a character at a
 * time, which at 2,000 rules takes as long as starting Node. The last tree is kept, and callers must not change it.
 */
export const treeOf = remembering((text: string): Node | undefined => {
  let top: Node | undefined;
  let open: Node | undefined;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const offset = match.index;
    const end = TOKEN.lastIndex;
    const first = text[offset];
    if (first === '/') continue;
    if (first === ']' || first === '}') {
      if (open) open.end = end;
      open = open?.parent;
    } else {
      if (open?.type === 'object') open = childIn(open, 'property', offset, end);
      const node = childIn(open, first === '[' ? 'array' : first === '{' ? 'object' : 'scalar', offset, end);
      top ??= node;
      if (node.type !== 'scalar') {
        open = node;
        continue;
      }
    }
    if (open?.type === 'property' && open.children.length === 2) {
      open.end = end;
      open = open.parent;
    }
  }
  return top;
}, 1);

function childIn(parent: Node | undefined, type: Node['type'], offset: number, end: number): Node {
  const node = { type, offset, end, parent, children: type === 'scalar' ? NONE : [] };
  parent?.children.push(node);
  return node;
}

/** Of two equal keys, JSON readers take the last. `keyOf` reads a property's key from the text. */
export function childOf(
  node: Node | undefined,
  step: string | number,
  keyOf: (property: Node) => unknown,
): Node | undefined {
  if (typeof step === 'number') return node?.type === 'array' ? node.children[step] : undefined;
  return node?.type === 'object'
    ? node.children.findLast((property) => keyOf(property) === step)?.children[1]
    : undefined;
}
