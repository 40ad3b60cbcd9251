// Jest adds each file's result to the total through @jest/test-result, whatever the reporters and workers are.
'use strict';
const Module = require('module');
const { open, safely } = require('./account.cjs');

function tell(write, result) {
  const file = result.testFilePath;
  const project = result.displayName && (result.displayName.name || result.displayName);
  for (const test of result.testResults) {
    const verdict = test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped';
    write({ file, project, titles: test.ancestorTitles.concat(test.title), verdict, error: (test.failureMessages || [])[0] });
  }
  const error = result.testExecError;
  if (error) write({ file, project, verdict: 'unable', empty: /must contain at least one test/.test(error.message) });
}

module.exports = function () {
  const load = Module._load;
  let write;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== '@jest/test-result' || !loaded.addResult || !loaded.makeEmptyAggregatedTestResult) return loaded;
    const begin = safely(() => (write = write || open('jest')));
    return Object.assign(Object.defineProperty({}, '__esModule', { value: true }), loaded, {
      makeEmptyAggregatedTestResult() {
        begin();
        return loaded.makeEmptyAggregatedTestResult();
      },
      addResult(total, result) {
        if (write) safely(tell)(write, result);
        return loaded.addResult(total, result);
      },
    });
  };
};
