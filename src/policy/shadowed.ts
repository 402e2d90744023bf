import { type Rule, ruleKey, shellForm } from './rule.ts';

/** The patterns that cover this one for certain: the whole tool, itself, and each shorter prefix or parent. */
function widerPatterns({ tool, pattern }: Rule): string[] {
  const cuts = (text: string, separator: string): string[] =>
    text.split(separator, 32).map((_, index, parts) => parts.slice(0, index + 1).join(separator));
  const form = shellForm(pattern);
  const wider = {
    shell: () => (form.kind === 'all' ? [] : cuts(form.text, ' ').flatMap((text) => [`${text} *`, `${text}*`])),
    edit: () => ['**', ...cuts(pattern, '/').flatMap((folder) => [folder, `${folder}/**`])],
    fetch: () => pattern.split('.').map((_, index, labels) => ['*', ...labels.slice(index + 1)].join('.')),
    mcp: () => cuts(pattern, '__'),
    native: () => [],
  };
  return ['', pattern, ...wider[tool === 'read' ? 'edit' : tool]()];
}

/** Gives the ask or deny, if any, that always beats an allow. */
export function shadowFinder(rules: readonly Rule[]): (allow: Rule) => Rule | undefined {
  const stricter = new Map(rules.filter(({ effect }) => effect !== 'allow').map((rule) => [ruleKey(rule), rule]));
  return (allow) => {
    for (const pattern of widerPatterns(allow)) {
      const wider = pattern === '' ? { ...allow, pattern, anchor: undefined } : { ...allow, pattern };
      const found =
        stricter.get(ruleKey({ ...wider, effect: 'deny' })) ?? stricter.get(ruleKey({ ...wider, effect: 'ask' }));
      if (found) return found;
    }
    return undefined;
  };
}
