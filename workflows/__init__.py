"""What a user does from the command line. Nothing here is imported by other programs: use `edgewise` itself."""
