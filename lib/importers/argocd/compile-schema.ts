// A module of its own, so that the extension's build can omit zod's compiler.
export { compile as compileSchema } from 'zod/mini';
