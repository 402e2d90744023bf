import { join } from 'node:path';
import type { Call } from '../../model/call.ts';
import type { Rule } from '../../model/rule.ts';
import { characterOf, tokenMatches, tokensOf } from '../../text/glob.ts';
import { type Anchors, foldersOf, matches, wildcardsOf } from './matches.ts';

/** What stands where a rule has a wildcard. */
export const FILLER = 'example';

const fill = (wildcard: string): string => wildcard.replace(/\*+/g, FILLER);

function exampleName(glob: string, filler: string): string {
  const pick = (token: string): string =>
    [...`x0${token}`].find((character) => tokenMatches(token, character)) ?? token;
  return tokensOf(glob)
    .map((token) => (token === '*' ? filler : (characterOf(token) ?? pick(token))))
    .join('');
}

/** The shallowest path, then one with a folder for each `**`. */
function examplePaths(rule: Rule, anchors: Anchors): string[] {
  const names = (rule.pattern || '**').replace(/\/$/, '/**').split('/');
  if (names.at(-1) === '**') names.splice(-1, 1, 'example.txt');
  // `.env.*` spares `.env.example`.
  const filler = rule.unless?.some((glob) => glob.includes(FILLER)) ? 'other' : FILLER;
  const pathWith = (folder: string): string[] =>
    names.map((name) => (name === '**' ? folder : exampleName(name, filler)));
  return ['', FILLER].map((folder) => join(foldersOf(rule, anchors)[0] ?? '/', ...pathWith(folder)));
}

function inputsOf(rule: Rule, anchors: Anchors): string[] {
  const { tool, pattern } = rule;
  if (tool === 'edit' || tool === 'read') return examplePaths(rule, anchors);
  if (tool === 'fetch') return [`https://${/^\**$/.test(pattern) ? 'example.com' : fill(pattern)}/`];
  if (tool === 'mcp') return wildcardsOf({ ...rule, pattern: pattern || '*' }).map(fill);
  const [wildcard = '', bare = wildcard.replace(/\*+$/, '').trim()] = wildcardsOf(rule);
  return [fill(bare), fill(wildcard)].filter(Boolean);
}

/** One or two calls that a rule matches, the plainest first. None for an `action` or `native` rule. */
export function examplesOf(rule: Rule, anchors: Anchors): Call[] {
  const { tool } = rule;
  if (tool === 'action' || tool === 'native') return [];
  return [...new Set(inputsOf(rule, anchors))]
    .map((input) => ({ tool, input }))
    .filter((call) => matches(rule, call, anchors));
}
