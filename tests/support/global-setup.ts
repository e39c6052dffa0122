export { prepare as default } from "../../sandbox/setup";
