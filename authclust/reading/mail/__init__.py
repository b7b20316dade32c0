"""E-mail: messages, mailboxes and Outlook files, without quoted mail and signatures."""
