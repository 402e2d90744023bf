// Stands in for `signal-exit`, with which write-file-atomic hooks and unhooks 17 signals round each write, to remove
// its temporary file. We clear such a file on the next run, as we must after a SIGKILL anyway.
exports.onExit = () => () => {};
