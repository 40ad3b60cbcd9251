// Listens to the events of node:test. Under `node --test` the first process hears those of every file.
'use strict';
const path = require('path');
const { open, safely } = require('./account.cjs');

// A file stands as a test when it holds none, or when its process fails.
function isFile(test) {
  return test.nesting === 0 && /\.[cm]?[jt]sx?$/.test(test.name) && (!test.file || path.resolve(test.name) === test.file);
}

function verdictOf(test, error) {
  if (test.skip !== undefined && test.skip !== false && !error) return 'skipped';
  if (test.todo !== undefined && test.todo !== false) return 'skipped';
  if (!error) return 'passed';
  return /^(testCodeFailure|uncaughtException|unhandledRejection|subtestsFailed)$/.test(error.failureType) ? 'failed' : 'unable';
}

module.exports = function (stream) {
  const write = !process.env.NODE_TEST_CONTEXT && open('node --test');
  if (!write) return;
  // Under `node --test`, a test is placed where test() was called. Its subtests belong to the same file.
  const script = process.execArgv.includes('--test') ? undefined : process.argv[1];
  const begun = [];
  stream.on('test:start', safely((test) => {
    begun.length = test.nesting;
    begun.push(test);
  }));
  const end = safely((test) => {
    const { error, type } = test.details || {};
    const verdict = verdictOf(test, error);
    if (isFile(test)) {
      if (error && error.failureType !== 'subtestsFailed') write({ file: path.resolve(test.name), verdict: 'unable' });
      return;
    }
    const line = [...begun.slice(0, test.nesting), test].filter((t) => t && !isFile(t));
    const place = { file: line[0].file || script, titles: line.map((t) => t.name) };
    const own = error && error.failureType !== 'subtestsFailed';
    if (type === 'suite') {
      if (own && verdict !== 'skipped') write(Object.assign({ verdict: 'unable' }, place));
    } else {
      const parent = begun.length > test.nesting + 1;
      write(Object.assign({ verdict, subtests: parent && !own, error: own ? error.cause || error : undefined }, place));
    }
  });
  stream.on('test:pass', end).on('test:fail', end);
};
