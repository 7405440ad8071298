"""The Web API's methods, a module for each family or part of one."""
