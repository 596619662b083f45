// What build.mjs fills in.
declare const WORKER_SOURCE: string;
declare const ENGINE_BYTES: string;
declare const EXAMPLE_FILES: Record<string, string>;
declare const LICENCES: string;
declare function createEngine(settings: object): Promise<any>;
