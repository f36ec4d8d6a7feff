import { mount } from "../common/mount";
import { Failure } from "../common/results";
import { Value } from "../common/value";
import { connect, type Connection } from "./connection";
import { Page } from "./Page";
import "./page.css";

const attempt = new Value<Connection | Failure | undefined>(undefined);
connect().then(
  (connection) => attempt.set(connection),
  (error: unknown) => attempt.set(Failure.from(error)),
);
mount(<Page attempt={attempt} />);
