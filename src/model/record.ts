import * as v from 'valibot';
import type { Json } from './entry.ts';
import type { Item } from './item.ts';
import { MODES, type Mode } from './policy.ts';
import { EFFECTS } from './rule.ts';

const isJsonText = (text: string): boolean => v.is(v.pipe(v.string(), v.parseJson()), text);

/** What a record may hold. A file's name must not lead out of the repository, unless the record is the user's own. */
export function recordSchema(cliNames: string[], scope: 'repository' | 'global') {
  const text = v.string();
  const texts = v.array(text);
  const maybe = v.optional;
  const flag = maybe(v.boolean());
  const inside = v.pipe(text, v.regex(/^(?![/\\]|~\/|\w:|(?:.*[/\\])?\.\.(?:$|[/\\]))[^\0]+$/s));
  const file = scope === 'global' ? v.pipe(text, v.regex(/^[^\0]+$/)) : inside;
  const cli = v.picklist(cliNames);
  const json = v.custom<Json>((value) => value !== undefined);
  const kind = v.picklist(['element', 'member', 'lines', 'whole']);
  const entry = { file, kind, path: texts, value: json };

  const rule = v.object({
    effect: v.picklist(EFFECTS),
    tool: v.picklist(['shell', 'edit', 'read', 'fetch', 'mcp', 'action', 'native']),
    pattern: text,
    anchor: maybe(v.picklist(['root', 'start', 'home', 'disk'])),
    reason: maybe(text),
    script: maybe(v.union([inside, v.literal(false)])),
    protects: maybe(texts),
    except: maybe(texts),
    unless: maybe(texts),
    sparesScratch: flag,
  });
  const item = {
    id: text,
    policy: v.object({
      rules: v.array(rule),
      directories: texts,
      mode: maybe(v.picklist(Object.keys(MODES) as Mode[])),
    }),
    except: maybe(texts),
    source: maybe(text),
    noHooks: flag,
  };

  return v.object({
    version: v.number(),
    items: v.array(
      v.object({
        ...item,
        cli,
        /** The main checkout at the time, if an entry spells out an absolute path in it. */
        root: maybe(text),
        /** The `ruleKey` of each ask and deny that the plan listed as not enforced. */
        unenforced: maybe(texts),
      }),
    ),
    entries: v.array(
      v.object({
        ...entry,
        cli,
        /** Ids of the items that want it. With none, it leaves as soon as nothing else holds it back. */
        items: texts,
        /** By item, the scripts that it keeps safe. This outlives the item while a grant still names one. */
        protects: maybe(v.record(text, texts)),
        rank: maybe(v.number()),
        keepIfUserAdds: flag,
        /** For a member: the JSON text of the value that it replaced. */
        previous: maybe(v.pipe(text, v.check(isJsonText))),
        /** For an exclude line: the file that it hides. */
        hides: maybe(inside),
      }),
    ),
    /** What it takes to give each file its old bytes back once our entries are out. */
    files: v.record(
      text,
      v.object({
        created: flag,
        /** Key paths of the lists and objects that we made. */
        containers: maybe(v.array(texts)),
        /** The white space of each list or object that was empty until we added to it. */
        blanks: maybe(v.array(v.object({ path: texts, text: v.pipe(text, v.regex(/^\s*$/)) }))),
        /** The file's size once we had given its last line a newline. */
        terminatedAt: maybe(v.number()),
      }),
    ),
    /** Folders that we made. */
    folders: v.array(file),
    /** For each granted script, relative to a checkout, the digests that the user consented to. */
    scripts: v.record(text, texts),
    /** One for each `--prune` of a file. */
    pruned: v.array(
      v.object({
        cli,
        file,
        /** `before` is an index in the list as the prune left it. */
        entries: v.array(v.object({ ...entry, before: maybe(v.pipe(v.number(), v.integer(), v.minValue(0))) })),
        /** The digest of the file that it left, and the text to insert there, by byte offset, for the old bytes. */
        digest: text,
        patch: v.array(v.tuple([v.number(), text])),
      }),
    ),
    /** The user's own rules as of our last write, a row for each list or key. `lost` ones wait to be put back. */
    own: v.array(v.object({ cli, file, kind, path: texts, values: v.array(json), lost: flag })),
  });
}

type Checked = v.InferOutput<ReturnType<typeof recordSchema>>;

export type SetupRecord = Omit<Checked, 'items'> & { items: RecordedItem[] };
export type RecordedItem = Item & Omit<Checked['items'][number], keyof Item>;
export type RecordedEntry = SetupRecord['entries'][number];
export type RecordedPrune = SetupRecord['pruned'][number];
export type OwnRules = SetupRecord['own'][number];
export type Memory = SetupRecord['files'][string];
