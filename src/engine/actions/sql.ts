const NOT_CODE = /'[^']*'|--.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DESTRUCTIVE = [
  /^drop\s+(?:database|schema|table|keyspace|owned|tablespace)\b/i,
  /^alter\s+table\s+\S+\s+drop\s+column\b/i,
  /^truncate\s/i,
  /^delete\s+from\s+\S+(?:\s+where\s+(?:true|1|1\s*=\s*1))?$/i,
  /^match\s*\(\w+\)\s*detach\s+delete\b/i,
  /^flush(?:all|db)\b/i,
  /\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)/,
];

/** The lines that a database's client hands to a shell: `\! ls` in psql and mysql, and `.shell ls` in SQLite. */
export const shellEscapes = (text: string): string[] =>
  Array.from(text.matchAll(/^[ \t]{0,80}(?:\\!|\.(?:shell|system) )(.*)/gm), ([, line = '']) => line);

/** Whether a text for a database drops or empties something: SQL, or the commands of MongoDB, Neo4j or Redis. */
export const destroysData = (text: string): boolean =>
  text
    .replace(NOT_CODE, ' ')
    .split(';')
    .some((statement) => DESTRUCTIVE.some((kind) => kind.test(statement.trim())));
