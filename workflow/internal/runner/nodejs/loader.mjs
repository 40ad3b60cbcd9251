import vitest from './vitest.cjs';

export const load = async (url, context, next) => vitest.expose(url, await next(url, context));
