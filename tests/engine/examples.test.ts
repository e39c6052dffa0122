import { deployExample, examples, prepareFix } from "../../examples";
import { inSandbox, messagesOf, summary } from "../support/sandbox";

for (const example of examples) {
  test(
    `${example.title}: the finding, the fix, and no phantom diff before or after`,
    inSandbox(async (sandbox) => {
      const stack = await deployExample(sandbox, example);
      const unchanged = await stack.preview(example.deployed);
      expect([unchanged.steps, messagesOf(unchanged, "phantom-diff")]).toEqual([[], []]);
      expect(messagesOf(await stack.preview(example.edited), example.policy)).toHaveLength(1);

      await prepareFix(stack, example);
      const fixed = await stack.update(example.fixed);
      const again = await stack.preview(example.fixed);
      expect([fixed.ok, summary(fixed), again.steps, summary(again)]).toEqual([true, [], [], []]);
    }),
  );
}
