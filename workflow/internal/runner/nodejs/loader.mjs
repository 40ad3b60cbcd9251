import classes from './expose.cjs';

export const load = async (url, context, next) => classes.expose(url, await next(url, context));
