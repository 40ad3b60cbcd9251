// A runner's account of its tests, one JSON line each. specgate judges the errors.
'use strict';
const fs = require('fs');
const path = require('path');

// underTest says whether a test of some other runner started this process.
function underTest() {
  const env = process.env;
  // Turborepo passes NODE_OPTIONS on, and drops variables that it does not know.
  const journal = env.SPECGATE_JOURNAL ? path.dirname(env.SPECGATE_JOURNAL) === path.dirname(__dirname) : env.TURBO_HASH;
  if (!journal || env.PYTEST_CURRENT_TEST || env.BATS_TEST_NAME || env.TAP_CHILD_ID) return true;
  try {
    // Go's and Rust's test binaries leave no mark in the environment.
    const specgate = Number(fs.readFileSync(path.join(__dirname, 'pid'), 'utf8'));
    for (let pid = process.ppid; pid > 1 && pid !== specgate; ) {
      if (/\0-test\.|^[^\0]*\/deps\/\w+-[0-9a-f]{16}\0/.test(fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8'))) return true;
      pid = Number(/PPid:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
    }
  } catch (noProc) {}
  return false;
}

function describe(error) {
  if (!error || typeof error !== 'object') return String(error || '');
  const message = String(error.message || '');
  const stack = String(error.stack || '');
  const text = stack.includes(message) ? stack : `${error.name || 'Error'}: ${message}\n${stack}`;
  // Chai cuts short the message of an error that it quotes.
  const actual = /throw|reject/.test(message) && error.actual && (error.actual.message || error.actual);
  return typeof actual === 'string' ? text.replace(/\n|$/, (end) => `\n${actual}${end}`) : text;
}

// open returns what writes a line, or nothing if this runner's tests are not the run's.
exports.open = function (runner) {
  if (underTest()) return undefined;
  require('./leave.cjs')();
  // Tests may mock any of these, or move to another folder.
  const { writeSync } = fs;
  const { stringify } = JSON;
  const dir = process.cwd();
  const fd = fs.openSync(path.join(__dirname, `${process.pid}-${process.hrtime().join('')}.jsonl`), 'a');
  const write = exports.safely((line) => {
    const error = describe(line.error);
    const clipped = error.length > 16000 ? error.slice(0, 8000) + '\n' + error.slice(-8000) : error;
    writeSync(fd, stringify(Object.assign({ runner, dir }, line, { error: clipped || undefined })) + '\n');
  });
  write({});
  process.on('exit', (code) => write({ exit: Number(process.exitCode || code) }));
  return write;
};

exports.safely = (action) => (...args) => {
  try {
    action(...args);
  } catch (ignored) {}
};
