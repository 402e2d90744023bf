export const LOCAL_SETTINGS = '.claude/settings.local.json';
export const SHARED_SETTINGS = '.claude/settings.json';
export const MCP_FILE = '.mcp.json';
