// A reporter that Playwright adds to the project's own.
'use strict';
const { open, safely } = require('./account.cjs');

function verdictOf(test, result) {
  const outcome = test.outcome();
  if (!result || outcome === 'skipped') return 'skipped';
  if (outcome !== 'unexpected') return test.expectedStatus === 'passed' ? 'passed' : 'skipped';
  const step = result.steps.find((s) => s.error);
  return /^(timedOut|interrupted)$/.test(result.status) || (step && step.category === 'hook') ? 'unable' : 'failed';
}

module.exports = class {
  constructor() {
    safely(() => (this.write = open('playwright')))();
  }

  printsToStdio() {
    return false;
  }

  onBegin(config, suite) {
    this.suite = suite;
  }

  onError(error) {
    if (!this.write || /No tests found|^Testing stopped early/.test(error.message)) return;
    this.write({ file: error.location && error.location.file, titles: ['error outside tests'], verdict: 'unable' });
  }

  onEnd() {
    if (!this.write || !this.suite) return;
    this.suite.allTests().forEach(safely((test) => {
      const [, project, , ...titles] = test.titlePath();
      const result = test.results[test.results.length - 1];
      let file = test.parent;
      while (file.parent.parent.parent) file = file.parent;
      this.write({ file: file.location.file, project, titles, verdict: verdictOf(test, result), error: result && result.error });
    }));
  }
};
