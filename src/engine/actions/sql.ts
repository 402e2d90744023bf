const NOT_CODE = /'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DESTRUCTIVE = [
  /^drop\s+(?:database|schema|table|keyspace|owned|tablespace)\b/i,
  /^alter\s+table\s+(?:(?:if\s+exists|only)\s+)?\S+\s+drop\s+column\b/i,
  /^truncate\s/i,
  /^delete\s+from\s+\S+(?:\s+where\s+(?:true|1|1\s*=\s*1))?(?:$|\s+returning\b)/i,
  /^match\s*\(\w+\)\s*detach\s+delete\b/i,
  /^flush(?:all|db)\b/i,
  /\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)/,
  /\.objects\.all\(\)\.delete\(|^[A-Z]\w*\.(?:delete|destroy)_all$/,
];

/** The lines that a database's client hands to a shell: `\! ls` in psql and mysql, and `.shell ls` in SQLite. */
export const shellEscapes = (text: string): string[] =>
  Array.from(text.matchAll(/^[ \t]{0,80}(?:\\!|\.(?:shell|system) )(.*)/gm), ([, line = '']) => line);

/** The files that a database's client may load: `from 'a.csv'`, `read_csv('a.csv')` and `.import a.csv t`. */
export const loadedFiles = (text: string): string[] =>
  Array.from(
    text.matchAll(
      /\b(?:from |infile |(?:read_?[a-z_]{1,12}|load_file)\()'([^']+)'|^\.(?:import|read) (?:--\w+ )?(\S+)/gim,
    ),
    ([, quoted, bare = '']) => quoted ?? bare,
  );

/** Whether a text for a database drops or empties something: SQL, or the commands of MongoDB, Neo4j, Redis, Django or Rails. */
export const destroysData = (text: string): boolean =>
  text
    // In double quotes and backticks there may be a table's name.
    .replace(NOT_CODE, (part) => (/^["`]/.test(part) ? '_' : ' '))
    .split(/;|^go$|\bbegin\b/im)
    .some((statement) => DESTRUCTIVE.some((kind) => kind.test(statement.trim())));
