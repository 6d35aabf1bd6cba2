"""The process that GfcoreAgent.cs starts."""

from gfcore.interop.official.server import main

raise SystemExit(main())
