"""Runs the Pulumi program that its first argument names, against the engine that the environment names."""

import asyncio
import runpy
import sys
from os import environ

from pulumi import runtime


async def main():
    runtime.configure(
        runtime.Settings(
            project=environ["PULUMI_PROJECT"],
            stack=environ["PULUMI_STACK"],
            organization=environ["PULUMI_ORGANIZATION"],
            monitor=environ["PULUMI_MONITOR"],
            engine=environ["PULUMI_ENGINE"],
            dry_run=environ["PULUMI_DRY_RUN"] == "true",
        )
    )
    program = sys.argv.pop(1)
    await runtime.run_in_stack(lambda: runpy.run_path(program))


asyncio.run(main())
