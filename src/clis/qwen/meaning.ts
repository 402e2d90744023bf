import { join, posix } from 'node:path';
import type { Place } from '../../model/place.ts';
import type { Anchor, Effect, Rule } from '../../model/rule.ts';
import { within } from '../../text/path.ts';
import type { Meaning } from '../common/meaning.ts';
import { alternativesOf, commandForms, hostOf, resolvedGlob } from './match/patterns.ts';
import { meantBy, type ParsedRule, parseRule, SHELL } from './tools.ts';

const dead = (why: string, ...spellings: string[]): Meaning => ({
  meaning: [],
  dead: { why, ...(spellings.length > 0 && { spellings }) },
});

function command({ name, specifier }: ParsedRule, effect: Effect): Meaning {
  const respelled = (text: string): string[] => (text.trim() ? [`${name}(${text.trim()})`] : []);
  if (/^[A-Za-z_]\w*=/.test(specifier)) {
    const rest = specifier.replace(/^(?:\w+=[^\s'"]*(?: +|$))+/, '');
    const spellings = rest === specifier || rest === '*' || effect === 'allow' ? [] : respelled(rest);
    return dead('Qwen Code takes the assignments off a command before it matches it', ...spellings);
  }
  if (/"[^"]*"|'[^']*'/.test(specifier) && !specifier.startsWith('*')) {
    const words = specifier.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
    const spellings = /['"$\\]/.test(words) || effect === 'allow' ? [] : respelled(words);
    return dead('Qwen Code takes the quotes off a command before it matches it', ...spellings);
  }
  // After `sh -c` and the like, an operator may stand inside quotes.
  if (/ (?:&&|\|\|?) |; /.test(specifier) && !/^\*| -[a-z]*[ce] |^ssh /.test(specifier))
    return dead('Qwen Code splits a line at each operator, and matches its commands one by one');
  if (specifier !== specifier.trim())
    return dead('Qwen Code matches the space at its edge too', ...respelled(specifier));
  const forms = specifier === '' || specifier === '*' ? [''] : commandForms(specifier);
  const all = new Set(forms);
  const patterns = [...all].filter((form) => !all.has(`${form} *`));
  return { meaning: patterns.map((pattern) => ({ effect, tool: 'shell', pattern })) };
}

const SYSTEM_FOLDER = /^\/(?:home|Users|root|etc|tmp|var|usr|opt|proc|sys|dev|mnt|private)(?=\/)/;

function path({ name, tool, specifier }: ParsedRule, effect: Effect, place: Place): Meaning {
  const { cwd, home, disk } = place;
  const kind = tool === 'read_file' ? 'read' : 'edit';
  if (specifier === '') return { meaning: [{ effect, tool: kind, pattern: '' }], partial: tool === 'write_file' };
  const top = SYSTEM_FOLDER.exec(specifier)?.[0];
  const isAbsolute = top ? !disk.stat(join(cwd, top)) : specifier.startsWith(`${home}/`);
  // `/tmp/**` may well mean a folder of the project's that does not exist yet.
  if (isAbsolute && !/^\/(?:tmp|var|dev|private)\/\*/.test(specifier))
    return dead('Qwen Code reads a path with one leading slash from the start folder', `${name}(/${specifier})`);
  const glob = resolvedGlob(specifier, place);
  if (glob.endsWith('/'))
    return dead('in Qwen Code a folder does not cover what is in it', `${name}(${specifier.replace(/\/$/, '')}/**)`);
  const start: Anchor = cwd === place.checkout ? 'root' : 'start';
  const meaning = alternativesOf(glob).map((form): Rule => {
    const [anchor, folder]: [Anchor, string] = specifier.startsWith('~/') ? ['home', home] : [start, cwd];
    const rest = specifier.startsWith('//') ? undefined : within(folder, form);
    if (rest) return { effect, tool: kind, pattern: rest, anchor };
    return {
      effect,
      tool: kind,
      pattern: form.replace(/^\/+|^(\w):/, (_, drive = '') => drive.toLowerCase()),
      anchor: 'disk',
    };
  });
  // A neutral rule covers what is in a folder, and here only a final `**` does.
  const namesFiles = /\.[\w{]/.test(posix.basename(glob)) && disk.stat(glob)?.kind !== 'folder';
  return { meaning, partial: tool === 'write_file' || !(/\/\*\*(?:\/\*)?$/.test(glob) || namesFiles) };
}

function fetch({ name, specifier }: ParsedRule, effect: Effect): Meaning {
  const host = hostOf(specifier);
  if (host === '*') return dead('Qwen Code has no wildcard for hosts', ...(effect === 'allow' ? [] : [name]));
  if (/[*/]|:\d+$/.test(host)) {
    const [, meant, rest] = /^(?:https?:\/\/)?(?:\*\.)?([\w.-]+)(.*)$/.exec(host) ?? [];
    const spellings = meant && /^(?:\/\*{0,2})?$/.test(rest ?? '') ? [`${name}(domain:${meant})`] : [];
    return dead('Qwen Code compares only the host, which comes with its subdomains', ...spellings);
  }
  return { meaning: (host ? [host, `*.${host}`] : ['']).map((pattern) => ({ effect, tool: 'fetch', pattern })) };
}

function readingOf(text: string, effect: Effect, place: Place): Meaning {
  const rule = parseRule(text);
  const { name, tool, specifier } = rule;
  if (rule.unclosed) {
    const spellings = specifier.includes(')') ? [] : [`${text.trim()})`];
    return dead('it does not end with a closing parenthesis', ...spellings);
  }
  const meant = meantBy(name);
  if (meant) return dead(`Qwen Code has no tool named ${name}`, text.trim().replace(name, meant));
  if (tool === SHELL) return command(rule, effect);
  if (tool === 'read_file' || tool === 'edit' || tool === 'write_file') return path(rule, effect, place);
  if (tool === 'web_fetch') return fetch(rule, effect);
  if (tool.startsWith('mcp__')) {
    if (specifier) return dead('an MCP rule takes no parentheses', ...(specifier === '*' ? [name] : []));
    if (tool.slice(0, -1).includes('*')) return dead('Qwen Code takes a wildcard only at the end of an MCP name');
    const pattern = tool.slice('mcp__'.length).replace(/(?:^|__)\*$/, '');
    if (!pattern.endsWith('*')) return { meaning: [{ effect, tool: 'mcp', pattern }] };
    if (pattern.includes('__'))
      return { meaning: [{ effect, tool: 'mcp', pattern: pattern.split('__')[0] ?? '' }], partial: true };
  } else if (!/^[\w.-]+$/.test(name)) return dead("it does not start with a tool's name");
  return { meaning: [{ effect, tool: 'native', pattern: text, cli: 'qwen' }] };
}

/** What a rule matches, for a start in `place.cwd`. */
export function meaningOf(text: string, effect: Effect, place: Place): Meaning {
  const found = readingOf(text, effect, place);
  if (!found.dead?.spellings) return found;
  const working = found.dead.spellings.flatMap((spelling) => {
    const { dead, meaning } = meaningOf(spelling, effect, place);
    return dead ? { spellings: dead.spellings ?? [], meaning: dead.meant ?? [] } : { spellings: [spelling], meaning };
  });
  const [spellings, meant] = [working.flatMap((it) => it.spellings), working.flatMap((it) => it.meaning)];
  return { meaning: [], dead: { why: found.dead.why, ...(spellings.length > 0 && { spellings, meant }) } };
}
