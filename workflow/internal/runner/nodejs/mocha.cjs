// Listens to Mocha's runner, beside the project's own reporter.
'use strict';
const { open, safely } = require('./account.cjs');

let write;
let started = false;
let running = false;

// Mocha loads every file before it makes a runner, and prints the error of one that does not load.
function watchLoading() {
  const print = console.error;
  let crashed = false;
  console.error = function (...args) {
    crashed = crashed || args.some((arg) => /\n\s+at |TSError/.test((arg && arg.stack) || (typeof arg === 'string' ? arg : '')));
    return print.apply(this, args);
  };
  process.on('uncaughtExceptionMonitor', () => (crashed = true));
  process.on('exit', safely((code) => {
    if (!started && crashed && (code || process.exitCode)) open('mocha')({ titles: ['loading the tests'], verdict: 'unable' });
  }));
}

// Before version 8, the runner is an emitter that skips the constructor, so it first shows itself by what it emits.
function watchOldRunner() {
  const { prototype } = require('events');
  const { emit } = prototype;
  prototype.emit = function watch(event) {
    if (!started && event === 'start' && this && this.hookUp && this.runSuite) safely(follow)(this);
    if (started && prototype.emit === watch) prototype.emit = emit;
    return emit.apply(this, arguments);
  };
}

function follow(runner) {
  if (running) return; // a test has made a runner of its own
  started = true;
  write = write || open('mocha');
  if (!write) return;
  running = true;
  const tell = (verdict) => safely((test, error) => {
    const file = test.file || (test.parent && test.parent.file) || undefined;
    const titles = test.titlePath ? test.titlePath() : [test.fullTitle()];
    const own = verdict !== 'failed' || test.type === 'test' || (!test.type && !/^"(before|after) \w+" hook/.test(test.title));
    write({ file, titles, verdict: own ? verdict : 'unable', error });
  });
  // A dry run says that every test passes, and runs none.
  runner.on('pass', (test) => tell(runner._opts && runner._opts.dryRun ? 'skipped' : 'passed')(test));
  runner.on('pending', tell('skipped')).on('fail', tell('failed'));
  let current;
  runner.on('test', (test) => (current = test)).on('test end', () => (current = undefined));
  runner.on('end', () => (running = false));
  process.on('exit', () => running && current && tell('unable')(current)); // the test ended the process
}

module.exports = (runner) => {
  if (runner) return follow(runner);
  watchLoading();
  watchOldRunner();
};
