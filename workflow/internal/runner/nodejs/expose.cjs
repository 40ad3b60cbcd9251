// Vitest and AVA keep their results in a class that they do not export. Its instances are made to announce themselves.
'use strict';
const Module = require('module');
const { pathToFileURL } = require('url');
const { safely } = require('./account.cjs');

const declaration = /^(class Vitest|var Vitest = class( Vitest)?|export default class RunStatus extends Emittery) \{/m;

exports.expose = function (url, loaded) {
  if (!/\/vitest\/dist\/|\/ava\/lib\/run-status\.js$/.test(url) || !loaded.source) return loaded;
  const source = Buffer.from(loaded.source).toString();
  const exposed = source.replace(declaration, "$& #specgate = process[Symbol.for('specgate')]?.(this);");
  return exposed === source ? loaded : Object.assign({}, loaded, { source: exposed });
};

exports.onConstruction = function (follow) {
  if (!require('worker_threads').isMainThread) return;
  let hooks;
  process[Symbol.for('specgate')] = safely((instance) => {
    if (hooks) hooks.deregister();
    follow(instance);
  });
  // Before Node 25, hooks in the same thread change how CommonJS is loaded. From then on, the others are deprecated.
  if (parseInt(process.versions.node, 10) < 25) Module.register('./loader.mjs', pathToFileURL(__filename));
  else hooks = Module.registerHooks({ load: (url, context, next) => exports.expose(url, next(url, context)) });
};
