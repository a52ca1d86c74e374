from workspaces.validation import optional_text

checked_setting = optional_text
