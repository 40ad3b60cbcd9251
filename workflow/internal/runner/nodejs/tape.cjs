// Listens to each of tape's tests. Its TAP does not say which file they are in, and is often piped to a formatter.
'use strict';
const { open, safely } = require('./account.cjs');

let write;
let running;
const parents = new WeakMap();

function caller() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const frames = new Error().stack.split('\n').map((line) => /((?:file:\/\/)?(?:\w:)?[\\/][^()]*):\d+:\d+\)?$/.exec(line));
  Error.stackTraceLimit = limit;
  const own = frames.find((frame) => frame && !/node_modules|node:|\(internal/.test(frame.input) && !frame[1].startsWith(__dirname));
  return own ? own[1] : process.argv[1];
}

function begin() {
  write = open('tape') || (() => {});
  let crash;
  process.on('uncaughtExceptionMonitor', (error) => (crash = error));
  process.prependListener('exit', safely(() => {
    if (running) running(crash ? 'failed' : 'unable', crash);
    else if (crash) write({ titles: ['error outside tests'], verdict: 'unable' });
  }));
}

const titlesOf = (test) => (parents.has(test) ? titlesOf(parents.get(test)) : []).concat(test.name);

function follow(test) {
  if (!write) begin();
  const file = caller();
  let told = false;
  const tell = (verdict, error, subtests) => {
    if (!told) write({ file, titles: titlesOf(test), verdict, error, subtests });
    told = true;
  };
  let nested = false;
  test.on('test', (subtest) => {
    nested = true;
    parents.set(subtest, test);
  });
  test.on('prerun', () => (running = tell));
  test.on('result', safely((result) => {
    if (typeof result === 'string' || result.ok || result.skip || result.todo) return;
    tell(/timed out after|exited without ending/.test(result.name) ? 'unable' : 'failed', result.error || result.name);
  }));
  test.on('end', safely(() => {
    running = undefined;
    tell(test._skip || test._todo ? 'skipped' : 'passed', undefined, nested);
  }));
}

// tape's own reporter is the first to listen to a test, as soon as that is declared.
module.exports = function () {
  const { prototype } = require('events');
  const on = prototype.on;
  const seen = new WeakSet();
  prototype.on = function (event) {
    if (event === 'prerun' && this._assert && !seen.has(this)) {
      seen.add(this);
      safely(follow)(this);
    }
    return on.apply(this, arguments);
  };
};
