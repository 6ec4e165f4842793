"""Outlook's formats. Each holds messages as MAPI properties, which are read by way of mail."""
