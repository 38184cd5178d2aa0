import protobuf from 'protobufjs';

/** The few fields of Spark Connect's protocol that Weir uses, under their numbers there. */
const { root } = protobuf.parse(`
syntax = "proto3";
message User { string id = 1; }
message Query { string text = 1; }
message Source { string format = 1; string schema = 2; map<string, string> options = 3; repeated string paths = 4; }
message Read { Source source = 2; }
message Expression { Query sql = 4; }
message Project { Relation input = 1; repeated Expression items = 3; }
message Identity { int64 id = 2; }
message Named { Relation input = 1; string name = 2; }
message Measured { Relation input = 1; string name = 2; repeated Expression items = 3; }
message WithViews { Relation root = 1; repeated Relation views = 2; }
message Relation {
  Identity identity = 1; Read read = 2; Project project = 3; Query sql = 10;
  Named named = 16; Measured measured = 29; WithViews withViews = 41;
}
message Write { Relation input = 1; string format = 2; string path = 3; int32 mode = 5; map<string, string> options = 9; }
message Command { Write write = 2; }
message Plan { Relation root = 1; Command command = 2; }
message ExecutePlan { string session = 1; User user = 2; Plan plan = 3; string client = 4; string operation = 6; }
message Batch { bytes data = 2; }
message Stage { int64 tasks = 2; int64 completed = 3; }
message Progress { repeated Stage stages = 1; }
message Literal { int64 long = 7; }
message Measures { string name = 1; repeated Literal values = 2; }
message Response { Batch batch = 2; repeated Measures measures = 6; Progress progress = 18; }
message Pair { string key = 1; optional string value = 2; }
message Pairs { repeated Pair pairs = 1; }
message Change { Pairs set = 1; }
message Config { string session = 1; User user = 2; Change change = 3; }
message Interrupt { string session = 1; User user = 2; int32 type = 4; string operation = 6; }
message ReleaseSession { string session = 1; User user = 2; }
`);

export type Method = 'ExecutePlan' | 'Config' | 'Interrupt' | 'ReleaseSession';

export const OVERWRITE = 2;
export const ONE_OPERATION = 3;

export interface Response {
  readonly batch?: { readonly data: Uint8Array };
  readonly measures?: readonly {
    readonly name: string;
    readonly values?: readonly { readonly long?: number }[];
  }[];
  readonly progress?: {
    readonly stages?: readonly { readonly tasks?: number; readonly completed?: number }[];
  };
}

export function pathOf(method: Method): string {
  return `/spark.connect.SparkConnectService/${method}`;
}

export function encoder(method: Method): (request: object) => Buffer {
  return (request) => Buffer.from(root.lookupType(method).encode(request).finish());
}

export function decodeResponse(bytes: Buffer): Response {
  const type = root.lookupType('Response');
  return type.toObject(type.decode(bytes), { longs: Number });
}
