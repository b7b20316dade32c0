from authclust.cli import main

main()
