import "../styles/index.css";
import { Address } from "../page/address.ts";
import { start } from "../page/start.tsx";
import { SamplePage } from "./SamplePage.tsx";
import { Session } from "./session.ts";

start(() => {
  const session = new Session({ isFirstVisit: !location.hash });
  return <SamplePage session={session} address={new Address("Sample", session)} />;
});
