// Takes the probe out of the environment, so that tests do not see it and a runner that they start is not counted.
'use strict';
const path = require('path');

module.exports = function leave() {
  const env = process.env;
  const option = '--require ' + JSON.stringify(path.join(__dirname, 'preload.cjs'));
  if (env.NODE_OPTIONS) env.NODE_OPTIONS = env.NODE_OPTIONS.split(option).join('').trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  if (env.PW_TEST_REPORTER === path.join(__dirname, 'playwright.cjs')) delete env.PW_TEST_REPORTER;
  const shims = path.join(__dirname, 'bin');
  if (env.PATH) env.PATH = env.PATH.split(path.delimiter).filter((dir) => dir !== shims).join(path.delimiter);
  delete env.SPECGATE_JOURNAL;
};
