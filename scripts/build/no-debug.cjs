// Stands in for `debug`, through which simple-git logs. The real one sets up stderr's stream on every run.
const createLogger = (namespace) => Object.assign(() => {}, { namespace, extend: createLogger });

module.exports = Object.assign(createLogger, { formatters: {} });
