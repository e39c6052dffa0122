import type { PlainFieldRow } from "../rows";
import { awsFields } from "./aws";
import { kubernetesFields } from "./kubernetes";

export const plainFields: readonly PlainFieldRow[] = [...kubernetesFields, ...awsFields];
